from analyzer.cli.app import main
from analyzer.cli.leaving import run_and_leave

if __name__ == "__main__":
    run_and_leave(main)
