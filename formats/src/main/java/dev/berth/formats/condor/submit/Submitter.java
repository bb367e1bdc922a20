package dev.berth.formats.condor.submit;

import dev.berth.placement.view.HostView;

import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;

/** Whoever submits. A relative path starts from their folder, and is read with their rights. */
public interface Submitter {
    Map<String, String> environment();

    /** An absolute path. */
    String directory();

    int umask();

    ZonedDateTime now();

    /**
     * Up to so many bytes from the start of a file. With a limit of 0 it only opens the file, or a
     * folder.
     *
     * @throws IOException whose message is the system's reason
     */
    byte[] read(String path, int limit) throws IOException;

    /** The paths that match a shell pattern, in order. Those of folders end in a slash. */
    List<String> matching(String pattern) throws IOException;

    /** The cluster's hosts with nothing taken. Asked for only if a job chooses among them. */
    List<HostView> hosts();
}
