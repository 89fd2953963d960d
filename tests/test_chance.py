"""The random source."""

from starbattle.compiled.chance import Chance


def test_the_random_source_is_splitmix64():
    chance = Chance()
    chance._stream.state = state = 1234567
    expected = []
    for _ in range(50):
        bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        expected.append((bits ^ bits >> 31) >> 33)
    assert chance.numbers(50).tolist() == expected
