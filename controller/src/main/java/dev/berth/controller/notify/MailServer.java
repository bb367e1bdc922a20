package dev.berth.controller.notify;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;

import dev.berth.formats.text.Texts;

import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;

import org.eclipse.angus.mail.smtp.SMTPTransport;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;

/**
 * Hands mail to the site's relay. Only this class names the mail library, so that it is loaded with
 * the first mail.
 */
final class MailServer {
    private static final int SMTP_PORT = 25;

    private final Session session;
    private final String from;

    MailServer(String server, String from, Duration timeout) {
        this(
                HostAndPort.fromString(server),
                from,
                timeout,
                !isLoopback(HostAndPort.fromString(server).getHost()));
    }

    /**
     * With {@code encrypt}, STARTTLS is used if it is offered, and the certificate must then hold.
     */
    MailServer(HostAndPort server, String from, Duration timeout, boolean encrypt) {
        this.from = from;
        Properties settings = new Properties();
        settings.setProperty("mail.from", from);
        settings.setProperty("mail.smtp.host", server.getHost());
        settings.setProperty(
                "mail.smtp.port", Integer.toString(server.getPortOrDefault(SMTP_PORT)));
        settings.setProperty("mail.smtp.localhost", from.substring(from.indexOf('@') + 1));
        settings.setProperty("mail.smtp.starttls.enable", Boolean.toString(encrypt));
        settings.setProperty("mail.smtp.ssl.checkserveridentity", "true");
        // A failure after the mail was taken must not have it sent again.
        settings.setProperty("mail.smtp.quitwait", "false");
        for (String wait : List.of("connectiontimeout", "timeout", "writetimeout")) {
            settings.setProperty("mail.smtp." + wait, Long.toString(timeout.toMillis()));
        }
        session = Session.getInstance(settings);
    }

    /**
     * A machine's own relay usually has a self-signed certificate, and nothing crosses a network.
     */
    private static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress());
    }

    void send(String to, String subject, String text) throws IOException {
        try (SMTPTransport relay = (SMTPTransport) session.getTransport("smtp")) {
            MimeMessage mail = new MimeMessage(session);
            mail.setFrom(new InternetAddress(from, true));
            mail.setRecipient(Message.RecipientType.TO, new InternetAddress(to, true));
            // A reader would take "=?" for the start of encoded text.
            mail.setSubject(Texts.printable(subject).replace("=?", "= ?"), "UTF-8");
            mail.setHeader("Auto-Submitted", "auto-generated");
            mail.setText(text, "UTF-8");
            mail.saveChanges();
            relay.connect();
            try {
                relay.sendMessage(mail, mail.getAllRecipients());
            } catch (MessagingException failure) {
                if (relay.getLastReturnCode() >= 500) {
                    throw new Outbox.Rejected(
                            "for "
                                    + to
                                    + " it answered "
                                    + Texts.shorten(relay.getLastServerResponse().strip()));
                }
                throw failure;
            }
        } catch (MessagingException failure) {
            throw new IOException(failure);
        }
    }
}
