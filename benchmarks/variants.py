"""One request for each kind of variant."""

import starbattle as sb


def block(corner):
    return [(corner + down, corner + across) for down in range(4) for across in range(4)]


COUNTED = sb.Rules(
    rows=[3, 1, 2, 2, 1, 3, 1, 2, 2, 3], columns=[2, None, 2, 2, 2, 2, None, 2, 2, 2]
)
KINDS = {
    "Small Regions, 10/2": (10, 2, {"rules": sb.Rules(regions=1)}),
    "twins, 10/2": (10, 2, {"twins": 1}),
    "triplets, 8/1": (8, 1, {"twins": 2}),
    "diagonals, 10/2": (10, 2, {"rules": sb.Rules(diagonals=2)}),
    "cylinder, 10/2": (10, 2, {"rules": sb.Rules(wrap="columns")}),
    "torus, 10/2": (10, 2, {"rules": sb.Rules(wrap="both")}),
    "10 by 15, 3 a row and 2 a column": ((10, 15), 3, {"rules": sb.Rules(columns=2)}),
    "knight, 9/1": (9, 1, {"rules": sb.Rules(apart="knight")}),
    "side, 8/2": (8, 2, {"rules": sb.Rules(apart="side")}),
    "touching, 7/1": (7, 1, {"rules": sb.Rules(apart="none")}),
    "a count for each line, 10/2": (10, 2, {"rules": COUNTED}),
    "two areas, 10/2": (10, 2, {"rules": sb.Rules(areas=[(block(1), 3), (block(4), 3)])}),
    "twins, 14/3": (14, 3, {"twins": 1}),
    "Small Regions, 14/3": (14, 3, {"rules": sb.Rules(regions=1)}),
    "diagonals, 14/3": (14, 3, {"rules": sb.Rules(diagonals=3)}),
    "16 by 24, 3 a row and 2 a column": ((16, 24), 3, {"rules": sb.Rules(columns=2)}),
    "twins, 25/6": (25, 6, {"twins": 1}),
    "torus, 25/6": (25, 6, {"rules": sb.Rules(wrap="both")}),
}
