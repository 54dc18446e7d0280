"""`python -m bindweed`."""

from bindweed.cli import main

raise SystemExit(main())
