package dev.berth.controller.store;

import static dev.berth.controller.store.StoreRig.NOW;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.scheduler.SchedulerState;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** The suite on a file, and what a restore does with files. */
final class SqliteStoreTest extends StoreSuite {
    private int files;

    @Override
    String freshLocation() {
        return folder.resolve("state #" + files++ + "?.db").toString();
    }

    @Override
    void fillDisk() {
        var _ =
                ((SqlStore) rig.term.store())
                        .writer()
                        .link()
                        .read(
                                handle ->
                                        handle.select("PRAGMA max_page_count = 1")
                                                .mapTo(long.class)
                                                .one());
    }

    /** The limit went with the connection that met it. */
    @Override
    void freeDisk() {}

    @Override
    void raiseFencingNumber() {
        rig.database.tryLead("").orElseThrow().close();
    }

    private void restore(Path backup) throws IOException {
        Copies.restore(backup, Optional.empty(), Path.of(location), folder.resolve("aside"), NOW);
    }

    @Test
    void aRestoreKeepsWhatItReplacesAndPassesItsIds() throws IOException {
        Copies.backup(location, folder.resolve("backup"), NOW);
        SchedulerState replaced = populate();
        StoreRig.execute(location, "UPDATE instance SET used_ids = 7000000");
        rig.close();
        restore(folder.resolve("backup"));
        rig = new StoreRig(location);
        assertThat(rig.submit("new").job()).isEqualTo(7_000_001);
        location = folder.resolve("aside").toString();
        reopen();
        assertHolds(replaced);
    }

    @Test
    void aDamagedStateCanBeReplaced() throws IOException {
        populate();
        Copies.backup(location, folder.resolve("backup"), NOW);
        rig.close();
        Files.writeString(Path.of(location), "rubbish".repeat(1000));
        assertThatThrownBy(() -> Database.open(location))
                .hasMessageContainingAll("damaged", "berth restore");
        restore(folder.resolve("backup"));
        rig = new StoreRig(location);
        assertThat(rig.state.jobs()).hasSize(2);
    }

    @Test
    void whatIsNoWholeBackupChangesNothing() throws IOException {
        SchedulerState before = populate();
        Path backup = folder.resolve("backup");
        Copies.backup(location, backup, NOW);
        rig.close();
        byte[] bytes = Files.readAllBytes(backup);
        Path bad = folder.resolve("bad");
        assertThatThrownBy(() -> restore(Path.of(location)))
                .hasMessageContaining("is not a file that");
        assertThatThrownBy(() -> restore(folder)).hasMessageContaining("is not a file that");
        assertThatThrownBy(() -> restore(Files.writeString(bad, "")))
                .hasMessageContaining("is not a file that");
        assertThatThrownBy(() -> restore(Files.write(bad, Arrays.copyOf(bytes, bytes.length - 1))))
                .hasMessageContaining("cut short");
        Arrays.fill(bytes, 12_288, 24_576, (byte) 7);
        assertThatThrownBy(() -> restore(Files.write(bad, bytes)))
                .hasMessageContaining("bad is damaged");
        StoreRig.execute(backup.toString(), "INSERT INTO migration (version) VALUES (999)");
        assertThatThrownBy(() -> restore(backup)).hasMessageContaining("newer Berth");
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("backup", "bad", "state #0?.db");
        rig = new StoreRig(location);
        assertHolds(before);
    }
}
