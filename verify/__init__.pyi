from verify.api.basin import basin as basin
from verify.api.check import check as check
from verify.api.examples import examples as examples
from verify.api.falsify import falsify as falsify
from verify.api.inspect import inspect as inspect
from verify.api.prove import prove as prove
from verify.api.stable import stable as stable
from verify.api.table import table as table
from verify.base.errors import InputError as InputError
from verify.games.chain import Chain as Chain
from verify.games.game import Game as Game
from verify.games.readers import load as load
from verify.kernel.rules.orders import resistance as resistance
from verify.kernel.rules.own import Rule as Rule
from verify.kernel.rules.quotients import eps as eps

__version__: str
_IMPORTED_AT: float
