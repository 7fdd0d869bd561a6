from collector.cli import collect_only

if __name__ == "__main__":
    collect_only()
