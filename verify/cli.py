"""Arguments, printing and exit codes. Each command imports what it needs, so that start-up stays quick."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import verify
from verify.errors import InputError, printable

if TYPE_CHECKING:
    from verify.results import Result


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _Refusal(printable(str(error))) from None
        except MemoryError:
            raise _Refusal("there is not enough memory for this input") from None
        except KeyboardInterrupt:
            ctx.exit(130)  # click's own status, 1, means "rejected" here


def _assignments(_: click.Context, option: click.Parameter, items: tuple[str, ...]) -> dict[str, str]:
    result: dict[str, str] = {}
    for item in items:
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals and value):
            raise click.BadParameter(f"expected {option.metavar} but found {item!r}")
        if result.setdefault(key, value) != value:
            raise click.BadParameter(f"{key!r} is given two values")
    return result


_json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")


def _game_options(command: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        _json_option,
        click.option("--rescale", metavar="LO,HI", help="Map all players' payoffs onto this range together."),
        click.option("--costs", is_flag=True, help="The numbers are costs: negate them."),
        click.option("--round", type=int, metavar="DIGITS", help="Round payoffs to this many decimal places first."),
        click.option("--assume", multiple=True, metavar="RELATION", help='Restrict symbols, as in "a > d".'),
        click.option("--set", multiple=True, metavar="SYMBOL=V", callback=_assignments, help="Give a symbol a value."),
        click.argument("game"),
    ):
        command = decorate(command)
    return command


def _show(result: "Result", as_json: bool) -> None:
    if as_json:
        click.echo(result.json_text())
    elif sys.stdout.isatty():
        from rich.console import Console

        Console().print(result)
    else:
        click.echo(repr(result))


@contextmanager
def _progress(first: str) -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console

    with Console(stderr=True).status(first) as status:
        yield status.update


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(verify.__version__, prog_name="eqverify")
def commands() -> None:
    """Which outcome does a learning rule select? Exact answers, with certificates.

    GAME is a .json, .toml, .csv or .nfg file, or a name from `verify examples`.
    """


@commands.command()
@_game_options
def inspect(game: str, as_json: bool, **options: Any) -> None:
    """Show a game's pure equilibria, welfare, instability and interdependence.

    Example: verify inspect example:pradelski-young-2
    """
    _show(verify.inspect(game, **options), as_json)


@commands.command()
@click.option("--rule", default="trial-and-error", show_default=True, help="The learning rule.")
@click.option(
    "--with",
    "parameters",
    multiple=True,
    metavar="K=V",
    callback=_assignments,
    help="Set F (in u) or G (in du). F.2 and G.2 are player 2's own.",
)
@click.option("--method", default="auto", show_default=True, metavar="auto|chain|enumerate|theorem")
@click.option("--resistances", is_flag=True, help="Add the resistance between every two classes.")
@click.option("--explain", is_flag=True, help="Add a least tree, with a cheapest path for each edge.")
@click.option("--certificate", metavar="FILE", help="Write the evidence, for `verify check`.")
@click.option("--check", "self_check", is_flag=True, help="Run the checker on the answer's certificate.")
@_game_options
def stable(
    game: str,
    rule: str,
    parameters: dict[str, str],
    method: str,
    resistances: bool,
    explain: bool,
    certificate: str | None,
    self_check: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the stochastically stable states, with exact potentials.

    Example: verify stable example:stag-hunt --explain --certificate stag.json
    """
    from verify.exact.settings import read_settings
    from verify.files import check_writable
    from verify.stability.solve import QUICK_STEPS, solve

    if certificate is not None:
        check_writable(certificate, source=game)
    with _progress("Reading the game") as progress:
        options["set"] = read_settings(options["set"])
        result = solve(
            verify.load(game, **options),
            rule,
            parameters,
            options["set"],
            method=method,
            resistances=resistances,
            explain=explain,
            compile_above=QUICK_STEPS,
            progress=progress,
        )
        progress("Writing and checking the certificate" if self_check else "Writing the answer")
        verdict = verify.check(result.certificate) if self_check else None
        if verdict is not None and not verdict.valid:
            raise click.ClickException(f"the answer failed its own check, which is a bug: {printable(verdict.reason)}")
        if certificate is not None:
            result.save_certificate(certificate)
    _show(result, as_json)
    if verdict is not None and not as_json:
        click.echo(f"\nChecked: the certificate is valid.\nTaken on trust: {'. '.join(verdict.trusted)}.")


@commands.command()
@click.argument("path")
@_json_option
def check(path: str, as_json: bool) -> None:
    """Check a certificate. Exits with 1 if it is rejected.

    Example: verify check stag.json
    """
    with _progress("Checking"):
        verdict = verify.check(path)
    _show(verdict, as_json)
    sys.exit(0 if verdict.valid else 1)


@commands.command()
@_json_option
def examples(as_json: bool) -> None:
    """List the built-in games.

    Example: verify examples --json
    """
    _show(verify.examples(), as_json)


def main() -> None:
    # A command builds millions of small objects and no cycles of note, so frequent collection only costs time.
    gc.set_threshold(1_000_000)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    commands(prog_name="verify")
