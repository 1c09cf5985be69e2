"""The PettingZoo environment. It needs the extra `lab`."""
