"""The site's SMS gateway. It is set in the environment, so no page or backup holds its keys."""

from django.conf import settings

from gcscreen.messaging.gateways.alibaba import Alibaba
from gcscreen.messaging.gateways.base import Gateway
from gcscreen.messaging.gateways.through_apprise import ThroughApprise


def site_gateway() -> Gateway | None:
    """Raises Problem where the variables are wrong."""
    if not (chosen := settings.SMS.get("GATEWAY")):
        return None
    return Alibaba(settings.SMS) if chosen == "alibaba" else ThroughApprise(chosen)
