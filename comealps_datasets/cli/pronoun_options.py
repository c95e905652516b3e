"""The flags that `evaluate` and `contrast` share."""

from argparse import ArgumentParser


def add_pronoun_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pronoun",
        dest="pronouns",
        nargs="+",
        action="extend",
        metavar="P",
        help="only these pronouns of the source, such as: it they",
    )
    parser.add_argument(
        "--min-distance",
        type=int,
        default=0,
        metavar="N",
        help="only those N or more sentences after their noun",
    )
    parser.add_argument(
        "--min-reliability",
        type=float,
        default=0.0,
        metavar="P",
        help="only those whose link is rated P or more",
    )
    parser.add_argument("--word-lists", metavar="FILE", help="language records that extend ours")
    parser.add_argument("--resamples", type=int, default=1000, help="of the bootstrap (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=12345, help="of the bootstrap (default: %(default)s)")
