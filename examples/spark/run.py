"""Runs one query through gojpy and through PySpark on two local executors, and compares them.

Usage: python run.py GOJPY_JAR ARROW_C_DATA_JAR, with pyspark, pandas and pyarrow installed.
It fails unless all answers agree and the executors' memory stays flat under gojpy's default strategy.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pyspark

ROWS = 250_000  # in each round
WARM_UP = 4  # rounds
ROUNDS = WARM_UP + 8
EXECUTORS = 2
FLAT = 100  # MiB that an executor may gain after warming up

# Each row is a line of twelve words, and the answer depends on the signature of every row.
WORDS = ", ".join(f"concat('Word', pmod(hash(id, {i}), 500))" for i in range(12))
QUERY = f"SELECT id, concat_ws(' ', {WORDS}) AS line FROM range(0, {ROWS}, 1, {EXECUTORS})"
ANSWER = "bit_xor(xxhash64(id, signature))"

HERE = Path(__file__).resolve().parent
SPARK = Path(pyspark.__file__).parent
HEAP = "512m"


@dataclass
class Rounds:
    """What a job did, round by round."""

    answers: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    memory: list[dict[int, float]] = field(default_factory=list)  # MiB, by executor's process id

    def growth(self) -> float:
        """Return the most that an executor gained after warming up."""
        warm, *later = self.memory[WARM_UP - 1 :]
        if len(warm) != EXECUTORS or any(sample.keys() != warm.keys() for sample in later):
            sys.exit(f"expected the same {EXECUTORS} executors throughout, but saw {self.memory}")
        return max(sample[pid] - warm[pid] for sample in later for pid in warm)


def read(pid: int, name: str) -> str:
    """Return a file of /proc, or nothing if the process has ended."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def executor_memory(driver: int) -> dict[int, float]:
    """Return the resident MiB of each executor under the driver, with its Python workers."""
    children: dict[int, list[int]] = {}
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        if fields := read(pid, "stat").rpartition(")")[2].split():
            children.setdefault(int(fields[1]), []).append(pid)

    def family(pid: int) -> Iterator[int]:
        yield pid
        for child in children.get(pid, []):
            yield from family(child)

    def resident(pid: int) -> float:
        return int((read(pid, "statm") or "0 0").split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    executors = [pid for pid in family(driver) if "CoarseGrainedExecutorBackend" in read(pid, "cmdline")]
    return {pid: sum(map(resident, family(pid))) for pid in executors}


def submit(scratch: Path, job: list[str], java_options: str = "") -> Rounds:
    """Run a job, and measure its executors from outside after each round."""
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.executor.memory": HEAP,
        "spark.executorEnv.GOJPY_PYTHON": sys.executable,
        # With the whole heap resident from the start, any growth is Python's or the bridge's.
        "spark.executor.extraJavaOptions": f"-Xms{HEAP} -XX:+AlwaysPreTouch {java_options}",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": str(EXECUTORS),
    }
    command = [str(SPARK / "bin" / "spark-submit"), "--master", f"local-cluster[{EXECUTORS},1,1024]"]
    command += [f"--conf={name}={value}" for name, value in settings.items()]
    environment = os.environ | {"SPARK_HOME": str(SPARK), "SPARK_SCALA_VERSION": "2.13", "SPARK_LOCAL_IP": "127.0.0.1"}
    environment |= {"PYSPARK_PYTHON": sys.executable, "PYTHONDONTWRITEBYTECODE": "1"}
    # One round more than is measured keeps the executors alive for the last sample.
    command += [*job, QUERY, ANSWER, str(ROUNDS + 1)]

    rounds = Rounds()
    log = scratch / "driver.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, cwd=scratch, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as driver,
    ):
        for line in driver.stdout or ():
            if not line.startswith("round "):
                errors.write(line)
            elif len(rounds.answers) < ROUNDS:
                rounds.memory.append(executor_memory(driver.pid))
                rounds.answers.append(int(line.split()[1]))
                rounds.seconds.append(float(line.split()[2]))
    if driver.returncode != 0 or len(rounds.answers) != ROUNDS:
        sys.exit(f"{log.read_text()[-8000:]}\nspark-submit ended with status {driver.returncode}")
    return rounds


def compile_job(scratch: Path, jars: list[str]) -> str:
    """Return the jar of SparkJob."""
    tools = Path(os.environ["JAVA_HOME"], "bin") if "JAVA_HOME" in os.environ else Path()
    classes, jar = scratch / "classes", scratch / "job.jar"
    options = ["-Xlint:all,-path,-classfile", "-Werror", "-proc:none", "-cp", ":".join([*jars, f"{SPARK}/jars/*"])]
    subprocess.run([tools / "javac", *options, "-d", classes, HERE / "SparkJob.java"], check=True)
    return shutil.move(shutil.make_archive(str(classes), "zip", classes), str(jar))


def run_jobs(jars: list[str]) -> dict[str, Rounds]:
    """Run the jobs, one after the other."""
    words = str(HERE / "words.py")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        java = ["--jars", ",".join(jars), "--files", words, "--class", "SparkJob", compile_job(scratch, jars)]
        python = ["--py-files", words, str(HERE / "pyspark_job.py")]
        return {
            "gojpy, function": submit(scratch, [*java, "function"]),
            "gojpy, Arrow": submit(scratch, [*java, "arrow"]),
            "gojpy, dropping": submit(scratch, [*java, "dropping"]),
            "gojpy, no cleanup": submit(scratch, [*java, "dropping"], "-DPyObject.cleanup=manual"),
            "PySpark": submit(scratch, [*python, "pickle"]),
            "PySpark with Arrow": submit(scratch, [*python, "arrow"]),
        }


def main() -> None:
    """Print the comparison, and check it."""
    if len(sys.argv) != 3 or not all(map(os.path.isfile, sys.argv[1:])):
        sys.exit(__doc__)
    jobs = run_jobs([os.path.abspath(jar) for jar in sys.argv[1:]])

    print(f"Spark {pyspark.__version__}, {EXECUTORS} executors, {ROUNDS - WARM_UP} rounds of {ROWS:,} rows", end=" ")
    print(f"after {WARM_UP} to warm up; load average {os.getloadavg()[0]:.1f}")
    print(f"{'':20}{'s a round (range)':22}{'growth':>9}   largest executor after each round, MiB")
    for name, job in jobs.items():
        warm = job.seconds[WARM_UP:]
        timing = f"{statistics.median(warm):.2f} ({min(warm):.2f} to {max(warm):.2f})"
        sizes = " ".join(f"{max(sample.values()):.0f}" for sample in job.memory[WARM_UP - 1 :])
        print(f"{name:20}{timing:22}{job.growth():5.0f} MiB   {sizes}")

    if len({answer for job in jobs.values() for answer in job.answers}) != 1:
        sys.exit(f"the answers differ: { {name: job.answers for name, job in jobs.items()} }")
    if max(jobs[f"gojpy, {way}"].growth() for way in ("function", "Arrow", "dropping")) > FLAT:
        sys.exit(f"an executor grew by more than {FLAT} MiB under gojpy")
    if jobs["gojpy, no cleanup"].growth() <= FLAT:
        sys.exit("memory stayed flat even without cleanup, so the job is too small to show a leak")
    print("All answers agree, and executor memory stays flat under gojpy.")


if __name__ == "__main__":
    main()
