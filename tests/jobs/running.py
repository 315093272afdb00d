from gcscreen.jobs.worker import run_next


def run_jobs():
    """Run every queued job, in this thread."""
    while run_next():
        pass
