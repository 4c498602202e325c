package io.pocketbus.amqp.tls;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.CertificateParsingException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Keeps a self-signed certificate between runs, so that clients need to be told to trust it only once. */
public final class CertificateDirectory {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    private final Path directory;
    private final Path certificateFile;
    private final Path keyFile;

    /** Names the directory, which is made when it is first written to. */
    public CertificateDirectory(Path directory) {
        this.directory = directory;
        certificateFile = directory.resolve("pocketbus.pem");
        keyFile = directory.resolve("pocketbus.key");
    }

    /**
     * Returns the kept certificate, or keeps a new one if there is none that is in date and names all the hosts.
     *
     * @throws IllegalArgumentException if the files there are damaged
     * @throws UncheckedIOException if they cannot be read or written
     */
    public ServerCertificate certificateFor(Set<String> hosts) {
        // A directory that is read-only serves as long as its certificate does.
        return kept(hosts).orElseGet(() -> keepNew(hosts));
    }

    private Optional<ServerCertificate> kept(Set<String> hosts) {
        if (!Files.exists(certificateFile) || !Files.exists(keyFile)) {
            return Optional.empty();
        }
        hideKey();
        return Optional.of(PemFiles.read(certificateFile, keyFile))
                .filter(kept -> kept.own().getNotAfter().toInstant().isAfter(Instant.now()))
                .filter(kept -> namesOf(kept).containsAll(hosts));
    }

    /** Copying the directory, or checking it out, may have let others read the key. */
    private void hideKey() {
        PosixFileAttributeView posix = Files.getFileAttributeView(keyFile, PosixFileAttributeView.class);
        try {
            if (posix != null && !OWNER_ONLY.containsAll(posix.readAttributes().permissions())) {
                posix.setPermissions(OWNER_ONLY);
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(CertificateDirectory.class)
                    .warn("Others may be able to read {} ({}). Give it the mode 600.", keyFile, e.toString());
        }
    }

    /** Servers that start together take turns, or one's key could end up beside the other's certificate. */
    private ServerCertificate keepNew(Set<String> hosts) {
        synchronized (CertificateDirectory.class) {
            try (FileChannel lock = FileChannel.open(
                    Files.createDirectories(directory).resolve("pocketbus.lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE)) {
                var unused = lock.lock();
                Optional<ServerCertificate> madeMeanwhile = kept(hosts);
                return madeMeanwhile.isPresent() ? madeMeanwhile.get() : replace(hosts);
            } catch (IOException e) {
                throw new UncheckedIOException(
                        "Cannot keep a certificate in " + directory + " (" + e
                                + "). Give a directory that may be written.",
                        e);
            }
        }
    }

    private ServerCertificate replace(Set<String> hosts) throws IOException {
        ServerCertificate made = SelfSigned.create(hosts, Instant.now());
        if (Files.deleteIfExists(certificateFile)) {
            LoggerFactory.getLogger(CertificateDirectory.class)
                    .warn(
                            "Replacing {}, which has expired, has lost its key or does not name all of {}. Clients must"
                                    + " trust the new one.",
                            certificateFile,
                            hosts);
        }
        write(keyFile, PemFiles.encode(PemFiles.PRIVATE_KEY, made.key().getEncoded()), true);
        write(certificateFile, made.pem(), false);
        return made;
    }

    /** On POSIX a temporary file is its owner's alone from the start. Moving it makes the file appear whole. */
    private void write(Path file, String text, boolean secret) throws IOException {
        Path draft = Files.createTempFile(directory, "pocketbus", ".tmp");
        PosixFileAttributeView posix = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        AclFileAttributeView windows = Files.getFileAttributeView(draft, AclFileAttributeView.class);
        if (!secret && posix != null) {
            posix.setPermissions(PosixFilePermissions.fromString("rw-r--r--"));
        } else if (secret && posix == null && windows != null) {
            windows.setAcl(List.of(AclEntry.newBuilder()
                    .setType(AclEntryType.ALLOW)
                    .setPrincipal(windows.getOwner())
                    .setPermissions(AclEntryPermission.values())
                    .build()));
        }
        Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private List<?> namesOf(ServerCertificate kept) {
        try {
            return Objects.requireNonNullElse(kept.own().getSubjectAlternativeNames(), List.<List<?>>of()).stream()
                    .map(typeAndName -> typeAndName.get(1))
                    .toList();
        } catch (CertificateParsingException e) {
            throw new IllegalArgumentException(certificateFile + " is damaged. Delete it to have a new one made.", e);
        }
    }
}
