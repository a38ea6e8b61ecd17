import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.apache.solr.client.solrj.embedded.JettyConfig;
import org.apache.solr.client.solrj.embedded.JettySolrRunner;
import org.apache.solr.client.solrj.embedded.SSLConfig;
import org.apache.solr.common.cloud.ClusterProperties;
import org.apache.solr.common.cloud.SolrZkClient;
import org.apache.solr.common.cloud.ZkConfigManager;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** What bin/solr would start, from solr-core's jars alone. Arguments: home, port, and whether it runs ZooKeeper. */
class Launcher {
  public static void main(String[] args) throws Exception {
    Path home = Path.of(args[0]);
    String zkHost = System.getProperty("zkHost");
    String keyStore = System.getProperty("javax.net.ssl.keyStore");
    if (Boolean.parseBoolean(args[2])) {
      startZooKeeper(home, zkHost, keyStore != null);
    }
    JettyConfig.Builder jetty = JettyConfig.builder().setPort(Integer.parseInt(args[1])).setContext("/solr").useOnlyHttp1(true);
    if (keyStore != null) {
      // Without it the runner ignores its TLS settings.
      System.setProperty("jetty.testMode", "true");
      String password = System.getProperty("javax.net.ssl.keyStorePassword");
      String trustStore = System.getProperty("javax.net.ssl.trustStore");
      jetty.withSSLConfig(new SSLConfig(true, Boolean.getBoolean("tests.jettySsl.clientAuth"), keyStore, password, trustStore, password));
    }
    new JettySolrRunner(home.toString(), jetty.build()).start();
  }

  static void startZooKeeper(Path home, String zkHost, boolean hasTls) throws Exception {
    var state = home.resolve("zoo_data").toFile();
    var address = new InetSocketAddress("127.0.0.1", Integer.parseInt(zkHost.split(":")[1]));
    ServerCnxnFactory.createFactory(address, 100).startup(new ZooKeeperServer(state, state, 2000));
    try (SolrZkClient zk = new SolrZkClient(zkHost, 20_000)) {
      new ZkConfigManager(zk).uploadConfigDir(home.resolve("default_configset"), "_default");
      new ClusterProperties(zk).setClusterProperty("urlScheme", hasTls ? "https" : "http");
    }
  }
}
