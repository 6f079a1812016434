#!/usr/bin/env python
from handsell.cli import main

if __name__ == "__main__":
    main()
