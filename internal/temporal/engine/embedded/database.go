package embedded

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"go.temporal.io/sdk/client"
	"go.temporal.io/server/api/enums/v1"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/persistence/sql"
	"go.temporal.io/server/common/persistence/sql/sqlplugin"
	"go.temporal.io/server/common/persistence/sql/sqlplugin/sqlite"
	"go.temporal.io/server/common/resolver"
	schema "go.temporal.io/server/schema/sqlite"
)

// Temporal cannot migrate a SQLite file, so a server with another schema starts a new one. Runs resume from the store.
const databaseName = "temporal-" + schema.Version + "-" + schema.VisibilityVersion + ".db"

// openDatabase returns the settings of the database at path, which it sets up if it is new.
func openDatabase(path string) (*config.SQL, error) {
	database := &config.SQL{
		PluginName:   sqlite.PluginName,
		DatabaseName: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(),
		// A commit survives the death of the process. A power cut may undo the last few, whose activities then run again
		// and find their results in the store.
		ConnectAttributes: map[string]string{"mode": "rwc", "journal_mode": "wal", "synchronous": "normal", "busy_timeout": "10000"},
	}
	var err error
	if _, missing := os.Stat(path); missing != nil {
		err = os.WriteFile(path, nil, 0o600) // SQLite gives its other files the same mode
	}
	if err == nil {
		err = prepare(database)
	}
	if err == nil {
		err = createNamespace(database)
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w; if it is damaged, move it away: only unfinished work depends on it", path, err)
	}
	return database, nil
}

func prepare(database *config.SQL) error {
	db, err := sql.NewSQLAdminDB(sqlplugin.DbKindUnknown, database, resolver.NewNoopResolver(), log.NewNoopLogger(), metrics.NoopMetricsHandler)
	if err != nil {
		return err
	}
	defer db.Close()
	tables, err := db.ListTables(database.DatabaseName)
	if err != nil {
		return err
	}
	if len(tables) == 0 {
		return createSchema(db)
	}
	return dropIdleQueues(db)
}

// dropIdleQueues does the job of a scavenger that only Temporal's own worker runs. Each run has task queues of its own,
// whose rows would stay for ever. A queue with no task is made again when it is next used.
func dropIdleQueues(db sqlplugin.AdminDB) error {
	const completed = int(enums.WORKFLOW_EXECUTION_STATE_COMPLETED)
	for _, version := range []string{"", "_v2"} {
		err := db.Exec(fmt.Sprintf(`
			DELETE FROM tasks%[1]s WHERE NOT EXISTS (SELECT 1 FROM current_executions WHERE state != %[2]d);
			DELETE FROM task_queues%[1]s WHERE (range_hash, task_queue_id) NOT IN (SELECT range_hash, task_queue_id FROM tasks%[1]s);`,
			version, completed))
		if err != nil {
			return err
		}
	}
	return nil
}

// createSchema uses one transaction, so that a killed process leaves all of the tables or none.
func createSchema(db sqlplugin.AdminDB) error {
	if err := db.Exec("BEGIN"); err != nil {
		return err
	}
	if err := schema.SetupSchemaOnDB(db); err != nil {
		_ = db.Exec("ROLLBACK")
		return err
	}
	return db.Exec("COMMIT")
}

func createNamespace(database *config.SQL) error {
	namespace, err := schema.NewNamespaceConfig(clusterName, client.DefaultNamespace, false, nil)
	if err != nil {
		return err
	}
	return schema.CreateNamespaces(database, namespace)
}
