# Writes a password for Redis to the file that is named, unless it has one.
set -eu
[ ! -s "$1" ] || exit 0
password=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
[ ${#password} -eq 64 ]
# Redis and the nodes are different users. What keeps others out is the folder or the volume.
umask 022
echo "requirepass $password" >"$1"
