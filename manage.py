#!/usr/bin/env python
from gcscreen.cli import main

if __name__ == "__main__":
    main()
