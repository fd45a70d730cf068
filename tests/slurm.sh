#!/usr/bin/env bash
# make test-slurm: starts a one-node Slurm in a network namespace of its own, and runs the Slurm tests on it.
# It needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
#
# Arguments after the interpreter go to pytest, and each word of SLURM_SETTINGS is added to slurm.conf:
#   SLURM_SETTINGS="MaxArraySize=3 JobRequeue=0" bash tests/slurm.sh .venv/bin/python -k local
set -euo pipefail

if [ "${1:-}" != inside ]; then
  exec unshare --net bash "$0" inside "$@"
fi
python="$2"
shift 2

ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, Slurm cannot resolve 127.0.0.1

home="$(mktemp -d)"
trap 'kill $(jobs -p); wait; rm -rf "$home"' EXIT
chmod 755 "$home"
mkdir "$home/state" "$home/spool"
head -c 128 /dev/urandom >"$home/key"
chmod 600 "$home/key"

export SLURM_CONF="$home/slurm.conf" # without it, the clients look for a controller in DNS
cat >"$SLURM_CONF" <<CONF
ClusterName=paclab
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
SlurmctldLogFile=$home/slurmctld.log
SlurmdLogFile=$home/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
AuthInfo=socket=$home/munge.socket,cred_expire=5
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=main Nodes=ALL Default=YES State=UP
PartitionName=spare Nodes=ALL State=UP
PartitionName=unlisted Nodes=ALL Hidden=YES State=UP
DebugFlags=NO_CONF_HASH
SchedulerParameters=sched_interval=1,batch_sched_delay=0
CONF
for setting in ${SLURM_SETTINGS:-}; do
  echo "$setting" >>"$SLURM_CONF"
done

munged --foreground --force --key-file="$home/key" --socket="$home/munge.socket" --pid-file="$home/munge.pid" \
  --seed-file="$home/munge.seed" >"$home/munge.log" 2>&1 &
sleep 1
# A test that changes slurm.conf shuts the controller down, and it comes back with an empty queue.
(
  trap 'kill $!; wait; exit' TERM
  while :; do
    slurmctld -D -c >"$home/slurmctld.out" 2>&1 &
    wait $! || sleep 1
  done
) &
slurmd -D >"$home/slurmd.out" 2>&1 &
for _ in $(seq 30); do
  sinfo --noheader --format=%t 2>/dev/null | grep -qx idle && break
  sleep 1
done
sinfo --noheader --format=%t | grep -qx idle || { tail "$home"/*.out; exit 1; }

PACLAB_SLURM=1 "$python" -m pytest tests/test_slurm.py "$@"
