"""Ways to reach a model. These names are what another package's provider needs."""

from stumper.core.call import CallError, Message, Reply, Request, Usage
from stumper.providers.base import Provider

__all__ = ["CallError", "Message", "Provider", "Reply", "Request", "Usage"]
