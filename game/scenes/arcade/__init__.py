"""The games that are played in the sandbox: challenges and score attack."""
