"""Star Battle with the strip ladder, in a short form: a Boolean for each place of each star."""

from itertools import pairwise

from star_battle import EXAMPLE, plain_model, verdict


def ladder_model(regions, stars):
    model, x = plain_model(regions, stars)
    lines = range(len(regions))
    for line in lines[:-1]:
        add_ladder(model, [x[line, at] + x[line + 1, at] for at in lines], 2 * stars)
        add_ladder(model, [x[at, line] + x[at, line + 1] for at in lines], 2 * stars)
    return model, x


def add_ladder(model, strip, total):
    """Add the ladder for one strip, which holds `total` stars.

    `strip[p]` is the number of stars at position p: 0 or 1.
    """
    slack = len(strip) - (2 * total - 1)
    stands = [
        {2 * t + shift: model.new_bool_var("") for shift in range(slack + 1)} for t in range(total)
    ]
    for star in stands:
        model.add_exactly_one(star.values())
    for position, held in enumerate(strip):
        model.add(held == sum(star.get(position, 0) for star in stands))
    positions = [sum(position * here for position, here in star.items()) for star in stands]
    for one, following in pairwise(positions):
        model.add(following >= one + 2)


if __name__ == "__main__":
    print(verdict(*ladder_model(EXAMPLE, stars=2)))
