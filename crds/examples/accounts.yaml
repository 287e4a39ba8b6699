# A database with two users, over TLS. First make the Secrets:
#   kubectl create secret generic shop-users --from-literal=app=... --from-literal=report=...
#   kubectl create secret tls shop-certificate --cert=tls.crt --key=tls.key
apiVersion: teraleaf.io/v1alpha1
kind: TeraleafCluster
metadata:
  name: shop
spec:
  clientTls: {secretName: shop-certificate, required: true}
  databases:
    - {name: shop, partitions: 8}
  users:
    - name: app
      secretName: shop-users
      secretKey: app
      grants:
        - {database: shop, privileges: [ALL]}
    - name: report
      secretName: shop-users
      secretKey: report
      grants:
        - {database: shop, privileges: [SELECT, SHOW VIEW]}
        - {database: "*", privileges: [PROCESS]}
