from crawler.admin import proxies, runs, sites

__all__ = ["proxies", "runs", "sites"]
