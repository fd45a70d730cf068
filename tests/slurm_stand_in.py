"""A stand-in for sbatch, squeue and scancel, with its state in a JSON file. Each squeue lets some time pass.

Its messages are those of Slurm 22.05. A job ends without playing its run.
"""

import json
import os
import re
import signal
import sys
import time
from pathlib import Path


def sbatch(state, options):
    last, throttle = re.fullmatch(r"0-(\d+)%(\d+)", options.get("array", "0-0%1")).groups()
    size = int(last) + 1
    total = size + state["others"] + sum(len(array["tasks"]) for array in state["arrays"])
    if len(state["arrays"]) >= state.get("closes_after", 1e9):
        sys.exit("sbatch: error: Batch job submission failed: Required partition not available (inactive or drain)")
    if "array" in options and size > state.get("max_array_size", 1001):
        sys.exit("sbatch: error: Batch job submission failed: Invalid job array specification")
    if total > state.get("max_job_count", 1e9):
        print("sbatch: error: Slurm temporarily unable to accept job, sleeping and retrying", file=sys.stderr)
        time.sleep(120)
        state["slept"] = True
    if total > state.get("max_submit", 1e9):
        sys.exit(
            "sbatch: error: QOSMaxSubmitJobPerUserLimit\nsbatch: error: Batch job submission failed: "
            "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
        )
    job = str(len(state["arrays"]) + 1)
    tasks = [f"{job}_{index}" for index in range(size)] if "array" in options else [job]
    array = {"id": job, "tasks": tasks, "size": size, "throttle": int(throttle), "script": sys.stdin.read()}
    state["arrays"].append(array | {"cluster": options.get("clusters")})
    if state.get("interrupts"):
        os.kill(os.getppid(), signal.SIGINT)  # Ctrl-C, before the sweep knows the job's id
        time.sleep(0.2)
    print(f"{job};{options['clusters']}" if "clusters" in options else job)


def squeue(state, options):
    state["polls"] += 1
    if state["polls"] in state.get("silent_polls", []):
        print("slurm_load_jobs error: Unable to contact slurm controller (connect failure)", file=sys.stderr)
        return 1
    running = sum(min(array["throttle"], len(array["tasks"])) for array in state["arrays"])
    state["running"].append(running)
    state["submitted"].append(sum(array["size"] for array in state["arrays"]))
    print("9999\n" * state["others"], end="")
    state["others"] = max(state["others"] - 1, 0)
    for array in state["arrays"]:
        del array["tasks"][: array["throttle"] // 3 + 1]
        if array["cluster"] == options.get("clusters"):
            print(*array["tasks"], sep="\n")


def scancel(state, options):
    for array in state["arrays"]:
        if array["id"] in sys.argv[3:] and array["cluster"] == options.get("clusters"):
            array["tasks"] = []


if __name__ == "__main__":
    path, program = Path(sys.argv[1]), sys.argv[2]
    state = json.loads(path.read_text())
    options = dict(word[2:].partition("=")[::2] for word in sys.argv[3:] if word.startswith("--"))
    code = {"sbatch": sbatch, "squeue": squeue, "scancel": scancel}[program](state, options)
    path.write_text(json.dumps(state))
    sys.exit(code)
