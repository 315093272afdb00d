from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
DATA = ROOT / "tests" / "data"
PUBLIC = ROOT.parent / "shared" / "public"
