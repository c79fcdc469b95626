"""The warnings of `gas check` about secrets."""

from gas.net.secrets.taint import exposures as exposures
