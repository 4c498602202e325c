package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.pocketbus.amqp.tls.CertificateDirectory;
import io.pocketbus.amqp.tls.PemFiles;
import io.pocketbus.amqp.tls.ServerCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Set;

/** A certificate and its key, edited as PEM or as the DER within, are refused by the file's name or can serve TLS. */
public final class PemFuzzer {
    /** Checking a key takes milliseconds, so few inputs have one. */
    private static final int INPUTS_FOR_A_KEY = 64;

    private static final Path DIRECTORY = newCertificate();
    private static final byte[] CERTIFICATE = takeDer("pocketbus.pem");
    private static final byte[] KEY = takeDer("pocketbus.key");

    private PemFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        Choices choices = new Choices(data);
        boolean hasKey = Arrays.hashCode(data) % INPUTS_FOR_A_KEY == 0;
        String text = (hasKey ? block(choices, "PRIVATE KEY", KEY) : "")
                + block(choices, "CERTIFICATE", CERTIFICATE)
                + choices.several(
                        1, "", () -> block(choices, choices.word("CERTIFICATE|RSA PRIVATE KEY"), CERTIFICATE));
        Path file = DIRECTORY.resolve("both.pem");
        ServerCertificate certificate;
        try {
            Files.write(file, choices.damaged(text));
            try {
                certificate = PemFiles.read(file, file);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (IllegalArgumentException refusal) {
            String reason = refusal.getMessage();
            check(reason.contains(file.toString()), "the file is not named in " + refusal);
            Outcomes.note(
                    reason.contains("PRIVATE KEY")
                            ? "no key"
                            : reason.startsWith("The key") ? "key refused" : "certificate refused");
            return;
        }
        check(certificate.serverContext() != null && certificate.pem().contains("CERTIFICATE"), "no TLS");
        Outcomes.note("serves");
    }

    private static String block(Choices choices, String label, byte[] der) {
        byte[] lineEnd = choices.oneIn(2) ? new byte[] {'\r', '\n'} : new byte[] {'\n'};
        return choices.word("|Bag Attributes\n|\uFEFF") + "-----BEGIN " + label + "-----\n"
                + Base64.getMimeEncoder(64, lineEnd).encodeToString(choices.oneIn(2) ? choices.edited(der) : der)
                + "\n-----END " + label + "-----\n";
    }

    private static Path newCertificate() {
        try {
            Path directory = Files.createTempDirectory("pem");
            new CertificateDirectory(directory).certificateFor(Set.of("localhost", "127.0.0.1"));
            Files.delete(directory.resolve("pocketbus.lock"));
            directory.toFile().deleteOnExit();
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] takeDer(String name) {
        try {
            String pem = Files.readString(DIRECTORY.resolve(name), ISO_8859_1);
            Files.delete(DIRECTORY.resolve(name));
            return Base64.getMimeDecoder().decode(pem.replaceAll("-----.*-----", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
