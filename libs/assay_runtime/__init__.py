"""What every service needs: settings, a server, a store, and logs."""
