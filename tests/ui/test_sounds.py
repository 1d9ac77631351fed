"""Sounds are short, suit a small speaker, do not repeat too quickly, and cause no error with no sound card."""

import itertools

import numpy as np
import pytest

from game.ui.sounds import FRESH_AFTER, RATE, TUNES, Speaker, Tune, combo_step, synthesise
from tests.commands import python

LAPTOP = (300, 4000)  # Hz: what a small speaker gives well
SHRILL = (2500, RATE)
TOP_COMBO = 21  # in Onslaught, with every upgrade


def share_of_energy(samples, low, high):
    energy = np.abs(np.fft.rfft(samples)) ** 2
    pitch = np.fft.rfftfreq(len(samples), 1 / RATE)
    return energy[(low <= pitch) & (pitch < high)].sum() / energy.sum()


def likeness(first, second):
    """The cosine between two spectrograms: 1 if the same pitches sound at the same times, and 0 if none do."""
    frames = (np.pad(each, (0, 22 * 2048 - len(each))).reshape(22, 2048) for each in (first, second))
    a, b = (np.abs(np.fft.rfft(each * np.hanning(2048))).ravel() for each in frames)
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("name", TUNES)
def test_a_tune_is_short_audible_and_free_of_clicks(name):
    samples = synthesise(TUNES[name]).astype(int)
    assert len(samples) < RATE and 1000 < np.abs(samples).max() < 2**14
    assert abs(samples[0]) < 50 and abs(samples[-1]) < 50
    assert share_of_energy(samples, 8000, RATE) < 1e-4  # a click in the middle would have every pitch in it


@pytest.mark.parametrize("name", TUNES)
def test_a_laptop_can_play_a_tune(name):
    assert share_of_energy(synthesise(TUNES[name]), *LAPTOP) > 0.3


def test_thunder_is_a_rumble_that_lies_where_a_laptop_can_play_it():
    thunder = synthesise(TUNES["thunder"])
    assert share_of_energy(thunder, *LAPTOP) > 0.7 and share_of_energy(thunder, 0, 1000) > 0.7
    assert max(share_of_energy(thunder, low, low + 20) for low in range(0, 2000, 10)) < 0.15  # it is not a note
    loudness = [part.std() for part in np.array_split(thunder, 4)]
    assert loudness == sorted(loudness, reverse=True)


def test_no_two_tunes_sound_alike():
    for first, second in itertools.combinations(TUNES, 2):
        assert likeness(synthesise(TUNES[first]), synthesise(TUNES[second])) < 0.8, (first, second)


def test_every_combo_has_a_chime_of_its_own_and_none_is_shrill():
    chimes = [synthesise(TUNES["score"], combo_step(combo, TOP_COMBO, 0)) for combo in range(1, TOP_COMBO + 1)]
    assert max(likeness(*pair) for pair in itertools.combinations(chimes, 2)) < 0.8
    assert max(share_of_energy(each, *SHRILL) for each in chimes) < 0.03


@pytest.mark.parametrize("top", [10, 15, 17, 19, TOP_COMBO])
def test_catches_at_the_top_combo_make_a_tune(top):
    chimes = [synthesise(TUNES["score"], combo_step(top, top, catches)) for catches in range(30, 35)]
    assert max(likeness(*pair) for pair in itertools.combinations(chimes, 2)) < 0.8
    assert max(share_of_energy(each, *SHRILL) for each in chimes) < 0.03


@pytest.mark.parametrize(("step", "pitch"), [(0, 440), (3, 659), (5, 880)])
def test_a_note_has_its_pitch(step, pitch):
    spectrum = np.abs(np.fft.rfft(synthesise(Tune((0,), 0, 1, 0.5, 0), step)))
    assert spectrum.argmax() == pytest.approx(pitch, abs=1)


def test_a_flurry_of_catches_is_thinned_out_and_no_volume_is_silence():
    ticks = iter(np.arange(60) / 60)
    speaker = Speaker(lambda: 0.5, lambda: next(ticks))
    assert 2 <= sum(speaker.play("catch") for _ in range(60)) <= 1 + 1 / TUNES["catch"].rest
    assert not Speaker(lambda: 0).play("win")


def test_a_source_that_keeps_on_falls_silent_until_it_has_had_a_break_and_others_are_still_heard():
    now = 0
    speaker = Speaker(lambda: 0.5, lambda: now)
    heard = []
    while now < 60:
        if speaker.play("switch", source=1):
            heard.append(now)
        now += 1
    assert heard == [0, 1, 2, 3]
    assert speaker.play("switch", source=2)
    now += FRESH_AFTER
    assert speaker.play("switch", source=1)


def test_with_no_sound_card_nothing_is_heard_or_said():
    script = "from game.ui.sounds import Speaker; print(Speaker(lambda: 1).play('win'))"
    assert python("-c", script, SDL_AUDIODRIVER="no-such-card").communicate() == ("False\n", "")
