package dev.berth.portal;

import dev.berth.portal.api.Api;
import dev.berth.portal.api.Health;
import dev.berth.portal.api.Metrics;
import dev.berth.portal.pages.CalendarSection;
import dev.berth.portal.pages.HardwarePages;
import dev.berth.portal.pages.LeaseSection;
import dev.berth.portal.pages.WorkSection;
import dev.berth.portal.web.Backend;
import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;
import dev.berth.portal.web.Templates;
import dev.berth.portal.web.Visitor;
import dev.berth.scheduler.job.User;

import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;

import org.eclipse.jetty.util.thread.QueuedThreadPool;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The web server. It keeps nothing of the cluster: every page asks the controller, as its user. */
public final class Portal implements AutoCloseable {
    private static final int MAX_REQUEST_BYTES = 256 << 10;
    private static final int MOST_THREADS = 64;
    private static final int FEWEST_THREADS = 4;

    private final Backend backend;
    private final Guard guard;
    private final RefreshBudget budget = new RefreshBudget(System::nanoTime);
    private final Javalin server;

    /** Returns once it is listening. */
    public Portal(Backend backend, Exposure exposure) {
        this.backend = backend;
        guard = new Guard(backend, exposure);
        server =
                Javalin.start(
                        settings -> {
                            settings.startup.showJavalinBanner = false;
                            settings.startup.showOldJavalinVersionWarning = false;
                            settings.startup.startupWatcherEnabled = false;
                            settings.http.maxRequestSize = MAX_REQUEST_BYTES;
                            settings.http.prefer405over404 = true;
                            settings.jetty.threadPool =
                                    new QueuedThreadPool(MOST_THREADS, FEWEST_THREADS);
                            settings.jetty.addConnector(
                                    (jetty, http) -> Connectors.of(exposure, jetty, http));
                            route(settings);
                        });
    }

    private List<Section> sections() {
        List<Section> sections = new ArrayList<>();
        sections.add(new Assets());
        // Pages of hardware.
        sections.add(new HardwarePages());
        // Pages of work.
        sections.add(new WorkSection());

        // Pages of time.
        sections.add(new CalendarSection());
        sections.add(new LeaseSection());

        // For programs.
        sections.add(new Health(backend));
        sections.add(new Api());
        sections.add(new Metrics());

        return sections;
    }

    private void route(JavalinConfig settings) {
        Routes routes =
                new Routes() {
                    @Override
                    public void add(HandlerType method, String path, Consumer<Visitor> handler) {
                        settings.routes.addHttpHandler(
                                method, path, http -> serve(guard.admit(http), handler));
                    }

                    @Override
                    public void open(String path, Consumer<Context> handler) {
                        settings.routes.get(path, handler::accept);
                    }
                };
        settings.routes.before(guard::screen);
        settings.routes.exception(Exception.class, Portal::explain);
        settings.routes.exception(HttpResponseException.class, Portal::explain);
        routes.open("/sign-in/{code}", guard::signIn);
        routes.post("/sign-out", guard::signOut);
        sections().forEach(section -> section.addTo(routes));
    }

    private void serve(Visitor visitor, Consumer<Visitor> handler) {
        String shown = visitor.http().header(RefreshBudget.HEADER);
        String revision = Long.toString(visitor.revision());
        visitor.http().header(RefreshBudget.HEADER, revision);
        if (shown == null) {
            handler.accept(visitor);
        } else if (shown.equals(revision) || !budget.spendOn(() -> handler.accept(visitor))) {
            visitor.http().status(HttpStatus.NO_CONTENT);
        }
    }

    private static void explain(Exception failure, Context http) {
        Problem problem = Problem.of(failure);
        http.status(problem.status());
        if (http.path().startsWith("/api/")
                || !String.valueOf(http.header("Accept")).contains("text/html")) {
            http.contentType("application/problem+json").result(problem.json() + "\n");
        } else {
            http.contentType("text/html; charset=utf-8")
                    .result(Templates.render("problem.jte", Map.of("problem", problem)));
        }
    }

    public int port() {
        return server.port();
    }

    /** A path that signs this user in, once. */
    public String signInPath(User user) {
        return "/sign-in/" + guard.newCode(user);
    }

    @Override
    public void close() {
        server.stop();
    }
}
