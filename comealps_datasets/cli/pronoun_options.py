"""The flags that `evaluate`, `contrast`, `attention` and the contrastive export share."""

from argparse import ArgumentParser


def add_pronoun_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pronoun",
        dest="pronouns",
        nargs="+",
        action="extend",
        metavar="P",
        help="only these English pronouns, such as: it they",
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


def add_item_options(parser: ArgumentParser, scope: str = "") -> None:
    parser.add_argument("--hard", action="store_true", help=f"{scope}only the hard cases")
    parser.add_argument("--limit", type=int, metavar="N", help=f"{scope}a fixed sample of N items")


def add_prompt_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--prompt", metavar="FILE", help="the model's input, with {source}, {source_lang} and {target_lang}"
    )
    parser.add_argument(
        "--prefix", help="text before the source (default: the task's, in the model's config)"
    )
    parser.add_argument("--separator", default="", help="the model's token between segments (default: none)")
