from gcscreen.jobs.models import Job
from tests.access.rules import EVERYONE, Rule

URLS = {"job_progress": Rule(EVERYONE, lambda world: [Job.objects.create(arguments={}).token])}
