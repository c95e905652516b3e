"""`comealps publish`: a dataset goes to the Hugging Face Hub."""

from argparse import ArgumentParser, Namespace

from comealps_datasets.cli.options import DEFAULT_FOLDER, call
from comealps_datasets.dataset.publishing.hub import publish


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("repo_id", metavar="NAMESPACE/NAME")
    parser.add_argument(
        "--dataset", default=DEFAULT_FOLDER, help="the folder to publish (default: ./%(default)s)"
    )
    parser.add_argument(
        "--configs",
        nargs="+",
        action="extend",
        default=[],
        metavar="CONFIG",
        help="default: all but the demo",
    )
    parser.add_argument(
        "--with-text",
        action="store_true",
        help="upload the text whatever its licence; you must have the right",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace a split even if only the Hub has its corrections"
    )
    parser.add_argument("--private", action="store_true", help="create the repository as a private one")
    parser.add_argument("--tag", help="tag the published revision")
    parser.add_argument(
        "--code-url",
        metavar="URL",
        help="where the card tells readers to install COME-ALPs from (default: where it was installed from)",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")


def run(args: Namespace) -> None:
    result = call(publish, args)
    for config, has_text in result.has_text.items():
        print(f"{config}: {'with text' if has_text else 'stand-off, without text'}")
    for config in result.kept:
        print(f"{config}: kept as it is on the Hub")
    for config, split in result.dropped:
        print(f"{config}: split {split} leaves the Hub, since it is of another corpus or language pair")
    if result.code_url:
        print(f"the card gives the code's address as {result.code_url}")
    for sign, paths in (("+", result.uploaded), ("-", result.removed)):
        for path in paths:
            print(sign, path)
    if not (result.uploaded or result.removed):
        print(f"{args.repo_id} is up to date; no file changed")
    else:
        print(result.commit_url or "dry run: nothing was uploaded")
    if args.tag and not args.dry_run:
        print(f"tagged {args.tag}")
