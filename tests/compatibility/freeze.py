"""`make freeze`: records the names and the store of a release, and takes nothing away."""

from tests.compatibility import names, stores

if __name__ == "__main__":
    names.freeze()
    stores.freeze()
