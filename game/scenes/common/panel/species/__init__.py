"""The Species tab: what is measured and charted, the settings that apply, and the editor of species."""
