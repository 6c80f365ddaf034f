"""Results go to standard output, and all else to standard error. No text is taken as markup."""

from rich.console import Console

out = Console(soft_wrap=True, markup=False, highlight=False, emoji=False)
err = Console(soft_wrap=True, markup=False, highlight=False, emoji=False, stderr=True)
