"""A simulated cluster: nodes behind real SSH servers on loopback, with stand-ins for the vendor's programs."""

import warnings

warnings.filterwarnings("ignore", module=r"asyncssh|cryptography")
