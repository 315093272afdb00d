from django.dispatch import Signal

# Sent about once a day, for apps to clear out what they no longer need.
daily = Signal()
