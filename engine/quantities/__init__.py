"""The figures in English and Chinese text: where each stands, its exact value and its unit.

>>> price, term = find_quantities("HK$1.2M over 两年")
>>> price.value, price.currency, term.to(unit_named("months"))
(Decimal('1200000'), 'HKD', Decimal('24'))
"""

from engine.quantities.parse import find_figures, find_quantities, parse_quantity
from engine.quantities.rates import Rate, rate_beside, rate_named
from engine.quantities.units import Dimension, Unit, unit_named
from engine.quantities.values import Date, Quantity, TimeOfDay

__all__ = [
    "Date",
    "Dimension",
    "Quantity",
    "Rate",
    "TimeOfDay",
    "Unit",
    "find_figures",
    "find_quantities",
    "parse_quantity",
    "rate_beside",
    "rate_named",
    "unit_named",
]
