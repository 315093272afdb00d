from django.dispatch import Signal

# Sent about once a day, for apps to clear out what they no longer need.
daily = Signal()
# Sent by a worker every few minutes, while it has no job.
often = Signal()
