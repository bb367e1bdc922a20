package dev.berth.controller.store;

import dev.berth.protocol.PolicyWire;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Charge;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.jdbi.v3.core.Handle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes and loads projects, qualities of service and charges. For the store's one thread. */
final class PolicyTables {
    private final Handle database;
    private final KeptStatements statements;

    PolicyTables(Handle database, KeptStatements statements) {
        this.database = database;
        this.statements = statements;
    }

    /** Every job's end brings a charge, and only an account's last need be written. */
    void write(List<Event.OfPolicy> events) {
        Map<Account, Charge> charges = new HashMap<>();
        for (Event.OfPolicy event : events) {
            switch (event) {
                case Event.ProjectSet(Project project) ->
                        put("project", project.name(), PolicyWire.encode(project).toByteArray());
                case Event.ProjectRemoved(String name) ->
                        statements.execute("DELETE FROM project WHERE name = ?", name);
                case Event.QualitySet(Quality quality) ->
                        put("quality", quality.name(), PolicyWire.encode(quality).toByteArray());
                case Event.QualityRemoved(String name) ->
                        statements.execute("DELETE FROM quality WHERE name = ?", name);
                case Event.Charged(Charge charge) -> charges.put(charge.account(), charge);
            }
        }
        for (Charge charge : charges.values()) {
            statements.execute(
                    """
                    INSERT INTO charge (project, user_name, amount, charged) VALUES (?, ?, ?, ?)
                    ON CONFLICT (project, user_name) DO UPDATE SET amount = excluded.amount,
                        charged = excluded.charged
                    """,
                    charge.account().project(),
                    charge.account().user(),
                    charge.amount(),
                    charge.time().toEpochMilli());
        }
    }

    private void put(String table, String name, byte[] body) {
        statements.execute(
                "INSERT INTO "
                        + table
                        + " (name, body) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET body ="
                        + " excluded.body",
                name,
                body);
    }

    /** The events that would make what is stored. */
    List<Event> load() {
        List<Event> events = new ArrayList<>();
        database.createQuery("SELECT body FROM project")
                .map(Rows::project)
                .forEach(project -> events.add(new Event.ProjectSet(project)));
        database.createQuery("SELECT body FROM quality")
                .map(Rows::quality)
                .forEach(quality -> events.add(new Event.QualitySet(quality)));
        database.createQuery("SELECT project, user_name, amount, charged FROM charge")
                .map(Rows::charge)
                .forEach(charge -> events.add(new Event.Charged(charge)));
        return events;
    }
}
