from crawler.models.frontier import Copy, Host, Lease, Page, Sighting
from crawler.models.proxy import Proxy
from crawler.models.queued import QueuedPages
from crawler.models.run import Failure, Run
from crawler.models.site import Site

__all__ = ["Copy", "Failure", "Host", "Lease", "Page", "Proxy", "QueuedPages", "Run", "Sighting", "Site"]
