"""The `gleanery` command."""

import gc
import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # NumPy's BLAS would start a thread for each core in every process, and nothing here uses it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    # Start-up makes many objects that live for good, and a crawl or an import makes few cycles.
    gc.set_threshold(20_000, 20, 20)
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
