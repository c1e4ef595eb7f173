"""Errors by cause. Each message is one line that names the cause and the remedy."""


class MootError(Exception):
    """A failure that the user can act on."""

    exit_code = 3


class InputError(MootError):
    """Wrong usage or unusable input. Nothing was spent."""

    exit_code = 2


class NothingToReviewError(InputError):
    """Every file to review is empty."""


class ModelError(MootError):
    """A model could not be reached or could not speak. The run can be resumed."""


class BudgetError(MootError):
    """The next call would pass the run's token or cost budget. The run can be resumed."""


class StorageError(MootError):
    """The run's folder could not be written. The run can be resumed."""
