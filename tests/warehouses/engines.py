"""The engines that queries are run on. Each loads a typed table from CSV, and exports a result in its own way."""

import contextlib
import glob
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def quoted(name, mark='"'):
    return mark + name.replace(mark, mark * 2) + mark


def schema(log, mark='"'):
    return ", ".join(f"{quoted(name, mark)} {kind}" for name, (kind, _) in log.columns.items())


class DuckDb:
    dialect = "duckdb"

    def __init__(self, _stack):
        import duckdb

        self.connection = duckdb.connect(config={"autoinstall_known_extensions": False})
        self.connection.execute("SET TimeZone = 'UTC'")

    def load(self, log, file):
        self.connection.execute(f"CREATE TABLE {quoted(log.table)} ({schema(log)})")
        self.connection.execute(f"COPY {quoted(log.table)} FROM {quoted(str(file), chr(39))} (HEADER)")

    def export(self, query, folder):
        self.connection.sql(query).write_csv(str(folder / "paths.csv"), header=True)


class PostgreSql:
    dialect = "postgresql"

    def __init__(self, stack):
        import psycopg

        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # The server refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(home, user)

        def run(program, *arguments):
            command = [self.find(program), "-D", home / "data", *arguments]
            subprocess.run(command, user=user, cwd=home, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        options = f"-c listen_addresses='' -c unix_socket_directories='{home}' -c timezone=UTC -c fsync=off -c jit=off"
        run("pg_ctl", "--wait", "--log", home / "log", "-o", options, "start")
        stack.callback(run, "pg_ctl", "--wait", "--mode=immediate", "stop")
        self.connection = stack.enter_context(
            psycopg.connect(host=str(home), user="test", dbname="postgres", autocommit=True)
        )

    @staticmethod
    def find(program):
        places = [os.environ["PATH"], *sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)]
        return shutil.which(program, path=os.pathsep.join(places)) or sys.exit(
            f"Install PostgreSQL: found no {program}."
        )

    def load(self, log, file):
        columns = schema(log).replace(" DOUBLE", " DOUBLE PRECISION")
        self.connection.execute(f"CREATE TABLE {quoted(log.table)} ({columns})")
        with self.connection.cursor().copy(f"COPY {quoted(log.table)} FROM STDIN CSV HEADER") as copy:
            copy.write(file.read_bytes())

    def export(self, query, folder):
        with self.connection.cursor().copy(f"COPY ({query}) TO STDOUT CSV HEADER") as copy:
            (folder / "paths.csv").write_bytes(b"".join(copy))


class Spark:
    dialect = "spark"
    EXECUTORS = 2
    PARTS = 5

    def __init__(self, stack):
        import pyspark
        from pyspark.sql import SparkSession

        home = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(contextlib.chdir(home))
        os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="127.0.0.1", SPARK_LOCAL_DIRS=home)
        os.environ.update(SPARK_HOME=pyspark.__path__[0], PYSPARK_PYTHON=sys.executable)
        # These small jobs are over before optimised or generated code could pay for itself.
        java = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        options = {
            "spark.master": f"local-cluster[{self.EXECUTORS},1,1024]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.extraJavaOptions": java,
            "spark.executor.extraJavaOptions": java,
            "spark.sql.codegen.wholeStage": "false",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.cores.max": str(self.EXECUTORS),
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            # Errors arrive as exceptions, and some tests expect one.
            "spark.log.level": "OFF",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.shuffle.partitions": str(self.EXECUTORS),
            "spark.sql.adaptive.enabled": "false",
        }
        logging.disable(logging.ERROR)
        self.session = SparkSession.builder.config(map=options).getOrCreate()
        stack.callback(self.session.stop)
        assert self.session.sparkContext.defaultParallelism == self.EXECUTORS

    def load(self, log, file):
        rows = self.session.read.csv(str(file), schema(log, "`").replace(" TEXT", " STRING"), header=True, escape='"')
        rows.repartition(self.EXECUTORS).createTempView(quoted(log.table, "`"))

    def export(self, query, folder):
        self.session.sql(query).repartition(self.PARTS).write.csv(str(folder), "overwrite", header=True, escape='"')
        assert len(list(folder.glob("*.csv"))) > 1


ENGINES = [DuckDb, PostgreSql, Spark]
