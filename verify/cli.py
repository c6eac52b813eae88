"""Arguments, printing and exit codes. A command's options come from its function, which is loaded only if it runs."""

import atexit
import gc
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import NoReturn

import click
from click.core import ParameterSource

import verify
from verify.api.options import options_of
from verify.api.results import Result
from verify.base.errors import InputError, brief
from verify.base.exiting import STATUS
from verify.base.interrupts import interruptible
from verify.base.markup import printable
from verify.base.options import Option
from verify.base.progress import listening, quiet, tell
from verify.base.remarks import Remark

Options = dict[str, Option]

_JSON = {"as_json": Option("Print one JSON object and nothing else.", kind=bool, flag="--json")}
_CHECK = {"self_check": Option("Run the checker on the answer.", kind=bool, flag="--check")}
# The start of a second K=V inside a value. The name of a file, such as n=5,p=0.3.csv, has none.
_NEXT_KEY = re.compile(r"[,;\s]+(?=[^\W\d][\w.]*\s*=(?!=|.*\.[A-Za-z]+$))")


class _Refusal(click.ClickException):
    exit_code = 2


def _fail_to_write(error: OSError) -> NoReturn:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python tries again as it exits
    click.echo(f"Error: cannot write {error.filename or 'the output'}: {error.strerror}", err=True)
    sys.exit(2)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            with interruptible():
                return super().invoke(ctx)
        except InputError as error:
            raise _Refusal(printable(str(error))) from None
        except BrokenPipeError as error:  # click would exit silently with 1
            _fail_to_write(error)
        except MemoryError:
            raise _Refusal("there is not enough memory for this input") from None
        except KeyboardInterrupt:
            ctx.exit(STATUS)  # click's own status, 1, means "rejected" here


def _assignments(_: click.Context, option: click.Parameter, items: tuple[str, ...]) -> dict[str, str]:
    result: dict[str, str] = {}
    for item in items:
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals and value):
            raise click.BadParameter(f"expected {option.metavar} but found {item!r}")
        if len(parts := _NEXT_KEY.split(value)) > 1:
            again = brief(f" {option.opts[0]} ".join(parts))
            raise click.BadParameter(f"repeat the option for each name, as in {option.opts[0]} {key}={again}")
        if result.setdefault(key, value) != value:
            raise click.BadParameter(f"{key!r} is given two values")
    return result


def _only(_: click.Context, __: click.Parameter, values: tuple[object, ...]) -> object:
    """click would keep the last of several, and take the next option for a value that was left out."""
    if flags := [own for own in values if isinstance(own, str) and re.fullmatch(r"-|--[a-z][-a-z]+(=.*)?", own)]:
        raise click.BadParameter(f"it needs a value, but is followed by {flags[0]}")
    if len(set(values)) > 1:
        raise click.BadParameter("it is given two values, and takes only one")
    return values[0] if values else None


def _flag(keyword: str, option: Option) -> click.Option:
    has_default = option.default is not None and option.kind is not bool
    is_single = option.kind not in (list, dict) and (option.kind is not bool or "/" in (option.flag or ""))
    return click.Option(
        [option.flag or "--" + keyword.rstrip("_").replace("_", "-"), keyword],
        type=option.kind if option.kind in (int, float) else None,
        is_flag=option.kind is bool or None,
        multiple=is_single or option.kind in (list, dict),
        callback=_assignments if option.kind is dict else _only if is_single else None,
        metavar=option.metavar,
        help=f"{option.help}  [default: {option.default}]" if has_default else option.help,
    )


class _Command(click.Command):
    """Passes on only the options that were given, so that defaults stand in one place."""

    declared: Callable[[], Options] | None

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if self.declared:
            self.params += [_flag(*item) for item in (self.declared() | _JSON).items()]
            self.declared = None
        return super().get_params(ctx)

    def invoke(self, ctx: click.Context) -> object:
        source = ctx.get_parameter_source
        ctx.params = {name: own for name, own in ctx.params.items() if source(name) != ParameterSource.DEFAULT}
        return super().invoke(ctx)


def _command(group: click.Group, declared: Callable[[], Options], name: str = "") -> Callable[..., _Command]:
    def decorate(function: Callable[..., None]) -> _Command:
        command: _Command = group.command(name or None, cls=_Command)(function)  # type: ignore[assignment]
        command.declared = declared
        return command

    return decorate


def _with_game(function: Callable[..., object]) -> Options:
    from verify.games.readers import Reading

    return options_of(function) | options_of(Reading)


def _in_a_table(function: Callable[..., object]) -> Options:
    return {name: own for name, own in _with_game(function).items() if own.in_cells} | options_of(verify.table) | _CHECK


def _show(result: Result, as_json: bool, *remarks: str) -> None:
    if as_json:
        click.echo(result.json_text())
        return
    if sys.stdout.isatty():
        from rich.console import Console

        Console().print(result)
    else:
        click.echo(repr(result))
    for remark in remarks:
        click.echo(f"\n{remark}")


@contextmanager
def _working(first: str) -> Iterator[None]:
    """Shows progress on a terminal. What the user's own code prints must not mix with the answer."""
    with ExitStack() as stack:
        listener = quiet
        if sys.stderr and sys.stderr.isatty():
            from rich.console import Console

            listener = stack.enter_context(Console(stderr=True).status(first)).update  # type: ignore[assignment]
        with listening(listener), redirect_stdout(sys.stderr), warnings.catch_warnings(record=True) as remarks:
            warnings.simplefilter("default", Remark)
            yield
    for text in dict.fromkeys(str(remark.message) for remark in remarks):
        click.echo(f"Note: {printable(text)}", err=True)


def _checked(evidence: object, rules: object) -> str:
    tell("Checking the answer")
    if not (verdict := verify.check(evidence, rules, tell)):
        raise click.ClickException(f"the answer failed its own check, which is a bug: {printable(verdict.reason)}")
    if hasattr(verdict, "cells"):
        return f"Checked: {verdict.claim}"
    return f"Checked: the certificate is valid.\nTaken on trust: {'; '.join(verdict.trusted)}."


def _keywords(options: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in options.items() if name not in _JSON | _CHECK}


def _answer(ask: Callable[..., Result], game: str | None, options: dict[str, object]) -> None:
    self_check = "self_check" in options
    with _working("Reading the game"):
        result = ask(game, **_keywords(options))
        is_missed = (self_check or "certificate" in options) and result.certificate is None
        remarks = [_checked(result.certificate, options.get("rule"))] if self_check and not is_missed else []
    _show(result, "as_json" in options, *remarks)
    if is_missed:
        click.echo(f"The answer is {result.status}, so there is no certificate to write or check.", err=True)


def _judge(ask: Callable[..., Result], first: str, *subjects: str, options: dict[str, object]) -> None:
    with _working(first):
        result = ask(*subjects, **_keywords(options))
    _show(result, "as_json" in options)
    sys.exit(0 if result else 1)


def _tabulate(command: str, game: str | None, options: dict[str, object]) -> None:
    from tempfile import TemporaryDirectory

    ask: Callable[..., Result] = verify.table
    out, self_check = options.pop("out", None), "self_check" in options
    with ExitStack() as stack, _working("Reading the game"):
        folder = stack.enter_context(TemporaryDirectory()) if self_check and out is None else out
        result = ask(command, game, out=folder, **_keywords(options))
        remarks = [] if out is None else [result.written_to(out)]
        if self_check:
            remarks.append(_checked(folder, result.own_rules))
    _show(result, "as_json" in options, *remarks)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(verify.__version__, prog_name="eqverify")
def commands() -> None:
    """Which outcome does a learning rule select? Exact answers, with certificates.

    GAME is a .json, .toml, .csv, .md or .nfg file, or a name from `verify examples`.
    """


@_command(commands, lambda: _with_game(verify.inspect))
@click.argument("game")
def inspect(game: str, **options: object) -> None:
    """Show a game's pure equilibria, welfare, instability and interdependence.

    Example: verify inspect example:pradelski-young-2
    """
    _answer(verify.inspect, game, options)


@_command(commands, lambda: _with_game(verify.stable) | _CHECK)
@click.argument("game", required=False)
def stable(game: str | None = None, **options: object) -> None:
    """Find the stochastically stable states, with exact potentials. GAME may also be a perturbed Markov chain.

    Symbols that have no value give an answer in regions. A rule of your own may need no GAME.

    Example: verify stable example:stag-hunt --explain --certificate stag.json
    """
    _answer(verify.stable, game, options)


@_command(commands, lambda: _with_game(verify.basin) | _CHECK)
@click.argument("game")
def basin(game: str, **options: object) -> None:
    """Find where a start goes, or how large each basin of attraction is.

    Example: verify basin example:golman --set N=10^8 --dynamic combination --from 1/5,1/5,1/5,1/5,1/5
    """
    _answer(verify.basin, game, options)


@commands.group()
def table() -> None:
    """Answer `stable` or `basin` over a grid, as a table in LaTeX, Markdown and CSV with its certificates.

    Example: verify table stable example:assurance --rule kmr --vary population=10,100 --out kmr
    """


@_command(table, lambda: _in_a_table(verify.stable), "stable")
@click.argument("game", required=False)
def stable_table(game: str | None = None, **options: object) -> None:
    """A table of stochastically stable states.

    Example: verify table stable example:assurance --rule kmr --vary population=10,100 --out kmr
    """
    _tabulate("stable", game, options)


@_command(table, lambda: _in_a_table(verify.basin), "basin")
@click.argument("game")
def basin_table(game: str, **options: object) -> None:
    """A table of basins, or of where one start goes.

    Example: verify table basin example:golman --vary N=10,10^8 --vary dynamic=imitate-best,replicator --out golman
    """
    _tabulate("basin", game, options)


@_command(commands, lambda: options_of(verify.prove))
@click.argument("claims", nargs=-1)
def prove(claims: tuple[str, ...] = (), **options: object) -> None:
    """Prove or refute the papers' claims, or your own. Exits with 1 unless all stand.

    CLAIMS are ids or prefixes of ids in the ledger, or TOML files. Without any, it settles the whole ledger.

    Example: verify prove golman/eq-35
    """
    _judge(verify.prove, "Reading the claims", *claims, options=options)


@_command(commands, lambda: options_of(verify.check))
@click.argument("path")
def check(path: str, **options: object) -> None:
    """Check a certificate, or the folder of a table. Exits with 1 if it is rejected.

    Example: verify check stag.json
    """
    _judge(verify.check, "Checking", path, options=options | {"progress": tell})


@_command(commands, lambda: options_of(verify.falsify))
@click.argument("claim")
def falsify(claim: str, **options: object) -> None:
    """Search for a small game on which a conjecture fails. Exits with 1 if there is one.

    CLAIM is FILE.py:FUNCTION, which is run and fails by returning False or by assert, or an id from the ledger.

    Example: verify falsify pradelski-young/eq-31 --shape 2x3
    """
    _judge(verify.falsify, "Searching", claim, options=options)


@_command(commands, dict)
def examples(as_json: bool = False) -> None:
    """List the built-in games.

    Example: verify examples --json
    """
    _show(verify.examples(), as_json)


def main() -> None:
    # A command builds millions of small objects and no cycles of note, so frequent collection only costs time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # which spares the last collection, a tenth of a small command
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix here repays starting its threads
    if sys.stdout is None:
        _fail_to_write(OSError(None, "it is closed"))
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        commands(prog_name="verify")
    except OSError as error:  # a file's errors are refusals where it is read or written, so this is the output's
        _fail_to_write(error)
