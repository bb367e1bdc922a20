package dev.berth.cli.daemon;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;

import org.slf4j.Logger;

import java.time.temporal.ChronoUnit;

/**
 * Sends the log to standard error, which for the daemon is daemon.log. In code, because reading XML
 * would slow every start.
 */
public final class LogSettings extends ContextAwareBase implements Configurator {
    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        AppenderBase<ILoggingEvent> appender =
                new AppenderBase<>() {
                    @Override
                    protected void append(ILoggingEvent event) {
                        IThrowableProxy cause = event.getThrowableProxy();
                        System.err.println(
                                event.getInstant().truncatedTo(ChronoUnit.MILLIS)
                                        + " "
                                        + event.getLevel()
                                        + " "
                                        + event.getFormattedMessage()
                                        + (cause == null
                                                ? ""
                                                : "\n" + ThrowableProxyUtil.asString(cause)));
                    }
                };
        appender.setContext(loggers);
        appender.start();
        ch.qos.logback.classic.Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.INFO);
        // In an outage it prints a stack trace for each try. The bridge says so in one line.
        loggers.getLogger("io.fabric8").setLevel(Level.ERROR);
        root.addAppender(appender);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
