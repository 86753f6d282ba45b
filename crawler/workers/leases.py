"""Which worker has which run. A dead worker's runs go to the next."""

import contextlib
import uuid
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from filelock import FileLock, Timeout

from crawler.frontier import pages
from crawler.models import Lease, Run
from crawler.runs import lock_run
from records.models import Counter

# Only for a worker on another machine. On this one, its lock file shows at once that it has died.
TERM = timedelta(seconds=90)


@contextlib.contextmanager
def worker_identity() -> Iterator[str]:
    name = uuid.uuid4().hex
    _lock_file(name).parent.mkdir(exist_ok=True)
    with FileLock(_lock_file(name)):
        yield name
    # A lease that could not be given back still needs the file, to show that its holder is gone.
    if not Lease.objects.filter(worker=name).exists():
        _lock_file(name).unlink(missing_ok=True)


def take(run_id: int, worker: str, hosts: set[str]) -> tuple[Run, Lease] | None:
    """None if the run needs nobody, or if another worker keeps the pace of one of these hosts."""
    with transaction.atomic():
        Counter.take("lease", 0)
        run = lock_run(run_id)
        if not run or not run.has_room:
            return None
        # The first to come is alone until it has read robots.txt, which may ask for a delay.
        exclusive = not run.leases.exists()
        others = Lease.objects.exclude(worker=worker).exclude(run=run).values_list("hosts", "exclusive")
        if any((exclusive or theirs_is) and hosts.intersection(theirs) for theirs, theirs_is in others):
            return None
        Run.objects.filter(id=run.id).update(has_room=False)
        expiry = timezone.now() + TERM
        return run, run.leases.create(worker=worker, hosts=sorted(hosts), exclusive=exclusive, expires_at=expiry)


def give_back(lease: Lease) -> None:
    with transaction.atomic():
        if run := lock_run(lease.run_id):
            pages.give_back(run.site_id, lease.id)
            Lease.objects.filter(id=lease.id).delete()
            if not run.leases.exists():
                Run.objects.filter(id=run.id).update(has_room=True)


def free_abandoned(own: str = "") -> None:
    workers = set(Lease.objects.exclude(worker=own).values_list("worker", flat=True))
    for worker in workers:
        leases = Lease.objects.filter(worker=worker)
        has_died = _has_died(worker)
        for lease in leases if has_died else leases.filter(expires_at__lt=timezone.now()):
            give_back(lease)
        if has_died:
            with contextlib.suppress(OSError):
                _lock_file(worker).unlink()


def _has_died(worker: str) -> bool:
    if not _lock_file(worker).exists():
        return False
    try:
        with FileLock(_lock_file(worker), blocking=False):
            return True
    except Timeout:
        return False


def _lock_file(worker: str) -> Path:
    return settings.HOME / "workers" / f"{worker}.lock"
