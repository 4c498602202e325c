package io.pocketbus.azure.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.AzureNamedKeyCredential;
import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusConnectionStringProperties;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.azure.AzureServiceBus;
import io.pocketbus.azure.LoopbackFixture;
import io.pocketbus.spi.Plumbing;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class SigningInTest extends LoopbackFixture {
    private static final String WRONG_KEY = "bm90LXRoZS1rZXk";

    private final List<String> scopesAskedFor = new CopyOnWriteArrayList<>();

    @Test
    void aCredentialIsNotAskedForATokenUntilAClientIsUsed() {
        TokenCredential credential = giving("unused");
        String namespace = "shop.servicebus.invalid";

        ServiceBusClient client = AzureServiceBus.client(namespace, credential);
        ServiceBusAdministrationClient admin = AzureServiceBus.admin(namespace, credential);
        try (client;
                admin) {
            client.getQueueSender("orders");
            client.getQueueReceiver("orders");
            assertThat(client.fullyQualifiedNamespace()).isEqualTo(namespace);
        }

        assertThat(scopesAskedFor).isEmpty();
    }

    @Test
    void aCredentialsTokenTakesThePlaceOfTheKey() throws GeneralSecurityException {
        var address = ServiceBusConnectionStringProperties.parse(withWrongKey());
        var connection = new AzureConnection(new SdkBuilders(address, giving(signature()), ClientOptions.defaults()));

        try (ServiceBusClient client = Plumbing.newClient(connection, ClientOptions.defaults())) {
            client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("a"));
            assertThat(connection
                            .administration()
                            .getQueueRuntimeProperties("orders")
                            .activeMessageCount())
                    .isEqualTo(1);
        }

        assertThat(scopesAskedFor).containsOnly("https://servicebus.azure.net/.default");
    }

    @Test
    void aConnectionStringMayHoldASignatureAndPartsThatTheSdkDoesNotKnow() throws GeneralSecurityException {
        String signed = "Endpoint=sb://localhost:" + endpoint.port() + "/;SharedAccessSignature=" + signature()
                + ";TransportType=Amqp;UseDevelopmentEmulator=true";

        try (var client = ServiceBusClient.fromConnectionString(signed);
                var admin = ServiceBusAdministrationClient.fromConnectionString(signed)) {
            client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("a"));
            assertThat(admin.getQueueRuntimeProperties("orders").activeMessageCount())
                    .isEqualTo(1);
        }
    }

    @Test
    void aWrongKeyIsRefusedWithoutBeingShown() {
        try (var client = ServiceBusClient.fromConnectionString(withWrongKey());
                var admin = ServiceBusAdministrationClient.fromConnectionString(withWrongKey())) {
            var sender = client.getQueueSender("orders");
            var receiver = client.getQueueReceiver("orders");
            List<Throwable> failures = List.of(
                    catchThrowable(() -> sender.sendMessage(ServiceBusMessage.of("a"))),
                    catchThrowable(() -> receiver.receiveMessages(1, PATIENCE)),
                    catchThrowable(() -> receiver.peekMessages(1)),
                    catchThrowable(admin::listQueues));

            assertThat(failures).hasOnlyElementsOfType(ServiceBusAuthenticationException.class);
            StringWriter shown = new StringWriter()
                    .append(List.of(client, sender, receiver, admin).toString());
            failures.forEach(failure -> failure.printStackTrace(new PrintWriter(shown)));
            assertThat(shown.toString()).doesNotContain(WRONG_KEY, "sig=");
        }
    }

    @Test
    void keyAndSignatureCredentialsAreTakenAndOthersRefused() {
        String host = "shop.servicebus.invalid";

        try (var client = ServiceBusClient.fromCredential(host, new AzureNamedKeyCredential("app", KEY))) {
            assertThat(client.fullyQualifiedNamespace()).isEqualTo(host);
        }
        assertThatThrownBy(() -> ServiceBusClient.fromCredential(host, new AzureSasCredential("sig=" + KEY)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("must start with")
                .hasMessageNotContaining(KEY);
        assertThatThrownBy(() -> ServiceBusClient.fromCredential(host, KEY))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageNotContaining(KEY);
    }

    @Test
    void aNamespaceInThisProcessIsLeftToItsOwnBackEnd() {
        var inProcess = ServiceBusConnectionStringProperties.parse(bus.connectionString());
        AzureProvider provider = new AzureProvider();

        assertThat(provider.connect(inProcess, ClientOptions.defaults())).isNull();
        assertThat(provider.connect(inProcess.fullyQualifiedNamespace(), giving("unused"), ClientOptions.defaults()))
                .isNull();
    }

    private String withWrongKey() {
        return endpoint.connectionString().replace(KEY, WRONG_KEY);
    }

    private TokenCredential giving(String token) {
        return request -> {
            scopesAskedFor.addAll(request.getScopes());
            return Mono.just(
                    new AccessToken(token, OffsetDateTime.now(ZoneOffset.UTC).plusHours(1)));
        };
    }

    private static String signature() throws GeneralSecurityException {
        String resource = URLEncoder.encode("sb://localhost/", UTF_8);
        long expiry = OffsetDateTime.now(ZoneOffset.UTC).plusHours(1).toEpochSecond();
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(KEY.getBytes(UTF_8), "HmacSHA256"));
        String signed = Base64.getEncoder().encodeToString(mac.doFinal((resource + "\n" + expiry).getBytes(UTF_8)));
        return "SharedAccessSignature sr=" + resource + "&sig=" + URLEncoder.encode(signed, UTF_8) + "&se=" + expiry
                + "&skn=app";
    }
}
